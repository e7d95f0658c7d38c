"""Next term's grades. Nothing here is an input to need."""
