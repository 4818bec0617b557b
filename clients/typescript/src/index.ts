import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

export type Schemas = components["schemas"];

// No route takes a bare string or bytes as JSON, so such a body is a file, and is sent as it is.
const isFile = (body: unknown) => typeof body === "string" || body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body);

export function wordbridge(baseUrl: string, key?: string) {
  return createClient<paths>({
    baseUrl,
    headers: key ? { authorization: `Bearer ${key}` } : {},
    bodySerializer: (body) => (isFile(body) ? body : JSON.stringify(body)),
  });
}
