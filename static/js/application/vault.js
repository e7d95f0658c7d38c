// Keeps unsent typing across a reload. It is encrypted with a key that only this student's signed-in page holds,
// so the next user of the computer finds nothing to read. Without HTTPS, browsers cannot encrypt, and nothing is kept.

const SLOT = `unsent ${location.pathname}`;
const IV_BYTES = 12;

export function vault(secret) {
  const bytes = Uint8Array.from(secret.match(/../g), (pair) => parseInt(pair, 16));
  const key = crypto.subtle?.importKey("raw", bytes, "AES-GCM", false, ["encrypt", "decrypt"]);
  let writing = Promise.resolve();

  async function store(text) {
    if (text === "[]") return sessionStorage.removeItem(SLOT);
    const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
    const sealed = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await key, new TextEncoder().encode(text));
    sessionStorage.setItem(SLOT, JSON.stringify([...iv, ...new Uint8Array(sealed)]));
  }

  return {
    works: Boolean(key),
    keep(entries) {
      const text = JSON.stringify([...entries]);
      writing = writing.then(() => store(text)).catch(() => (this.works = false));
    },
    async recover() {
      try {
        const stored = Uint8Array.from(JSON.parse(sessionStorage.getItem(SLOT)));
        const method = { name: "AES-GCM", iv: stored.slice(0, IV_BYTES) };
        return JSON.parse(new TextDecoder().decode(await crypto.subtle.decrypt(method, await key, stored.slice(IV_BYTES))));
      } catch {
        return []; // Nothing was kept, or it belongs to an application since submitted or withdrawn.
      }
    },
  };
}
