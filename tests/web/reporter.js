// Has `node --test` print one line of JSON for each test, which test_modules.py reports to pytest.

import { inspect } from "node:util";

export default async function* report(events) {
  // A file that fails to load says why only on its standard error.
  let printed = "";
  for await (const { type, data } of events) {
    if (type === "test:stderr") printed += data.message;
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { error } = data.details;
    const failure = error ? printed + inspect(error.cause ?? error) : null;
    const isSkipped = Boolean(data.skip || data.todo);
    yield `${JSON.stringify({ file: data.file ?? "", name: data.name, failure, isSkipped })}\n`;
    printed = "";
  }
}
