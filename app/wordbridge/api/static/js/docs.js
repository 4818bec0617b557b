// The description names no server, so "Try it out" would leave the project of this address.
const servers = [{ url: new URL(".", location.href).href.replace(/\/$/, "") }];

fetch("openapi.json")
  .then((response) => (response.ok ? response.json() : Promise.reject(response)))
  .then((spec) => SwaggerUIBundle({ spec: { ...spec, servers }, dom_id: "#swagger", validatorUrl: null }))
  .catch(() => (document.getElementById("swagger").textContent = "The API's description did not load. Reload the page to try again."));
