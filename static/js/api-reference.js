const domNode = document.getElementById("reference");

// Left alone, Swagger UI would send the schema's address to a validator on the internet.
SwaggerUIBundle({ domNode, url: domNode.dataset.schema, validatorUrl: null, defaultModelsExpandDepth: 0 });
