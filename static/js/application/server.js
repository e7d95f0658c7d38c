import { form } from "./fields.js";

// Resolves to { text }, or to { trouble } with the server's `refusal` if it gave one.
export async function post(url, body, { seconds, ...options }) {
  const headers = { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
  try {
    const signal = AbortSignal.timeout?.(seconds * 1000);
    const response = await fetch(url, { method: "POST", body, headers, signal, redirect: "manual", ...options });
    if (response.ok) return { text: await response.text() };
    if (response.status === 409) return { trouble: "refused", ...(await response.json()) };
    if (response.type === "opaqueredirect" || response.status === 403) return { trouble: "signedOut" };
  } catch {
    // No connection, which is told like any other failure that may pass.
  }
  return { trouble: "offline" };
}
