// Validates each $REPORTS/NAME-*.json against schemas/NAME.schema.json.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import Ajv from "ajv";

// A schema lets later releases add fields, but must name all of today's.
const closed = (_, value) => (value?.properties ? { ...value, additionalProperties: false } : value);

for (const file of readdirSync(process.env.REPORTS)) {
  test(`${file} follows its schema`, () => {
    const path = new URL(`../../../../schemas/${file.split("-")[0]}.schema.json`, import.meta.url);
    const validate = new Ajv().compile(JSON.parse(readFileSync(path, "utf8"), closed));
    const report = JSON.parse(readFileSync(join(process.env.REPORTS, file), "utf8"));
    assert.ok(validate(report), JSON.stringify(validate.errors));
    assert.equal(validate({ ...report, schema: 0 }), false);
  });
}
