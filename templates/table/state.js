// What the server last said, and the ways to reach it. Addresses are relative, so a guest stays within their link.

export const live = { state: {}, words: null, language: storedLanguage() ?? navigator.languages.join() };

function storedLanguage() {
  try {
    return localStorage.getItem("printkit-words") && JSON.parse(localStorage.getItem("printkit-words"));
  } catch {
    return null;
  }
}

export function setLanguage(code) {
  live.language = code;
  try {
    localStorage.setItem("printkit-words", JSON.stringify(code));
  } catch {
    // The browser forbids storage, so a reload will lose the choice.
  }
}

export const ask = async (path) => (await fetch(`${path}?${new URLSearchParams({ lang: live.language })}`)).json();

// Null if it was not carried out.
export async function post(path, body = {}) {
  const headers = { "X-Printkit-Token": live.state.token ?? "" };
  try {
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), referrerPolicy: "same-origin" });
    return await response.json();
  } catch {
    return null;
  }
}
