// With no validator, since Swagger UI's is on another host.
SwaggerUIBundle({
  dom_id: "#api",
  url: document.getElementById("api").dataset.schema,
  validatorUrl: null,
});
