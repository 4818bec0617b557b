// Writes src/schema.ts from the API's description. A file is typed as the bytes that `fetch` takes, not as a string.
import { writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";

const file = ts.factory.createUnionTypeNode(["Blob", "BufferSource", "Uint8Array", "string"].map((name) => ts.factory.createTypeReferenceNode(name)));
const types = await openapiTS(new URL("../../openapi.json", import.meta.url), {
  defaultNonNullable: false,
  transform: (schema) => (schema.format === "binary" ? file : undefined),
});
writeFileSync(new URL("src/schema.ts", import.meta.url), astToString(types));
