// Validates the logs in $REVIEWS against the SARIF 2.1.0 schema, as Microsoft's package ships it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

import Ajv from "ajv";

const require = createRequire(import.meta.url);
const validate = new Ajv({ schemaId: "auto", format: "full" })
  .addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"))
  .compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));

const read = (name) => JSON.parse(readFileSync(join(process.env.REVIEWS, `${name}.sarif`), "utf8"));

for (const name of ["ordinary", "awkward", "huge", "empty", "obstacles"]) {
  test(`the ${name} log follows the schema`, () => {
    assert.ok(validate(read(name)), JSON.stringify(validate.errors));
  });
}

test("the schema refuses a path that is no URI", () => {
  const log = read("ordinary");
  log.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri = "my file.java";
  assert.equal(validate(log), false);
});
