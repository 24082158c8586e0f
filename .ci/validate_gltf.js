// Checks .glb files with Khronos's validator: node .ci/validate_gltf.js FILE...
// Prints their errors and warnings, and fails if any has an error. Needs the package in package.json.

const fs = require("node:fs");
const validator = require("gltf-validator");

const SEVERITIES = ["error", "warning"];
const MOST_SHOWN = 10;

async function isValid(path) {
  // With a limit on issues, mere hints could end the check before it meets an error.
  const { issues } = await validator.validateBytes(fs.readFileSync(path), { maxIssues: 0 });
  console.log(`${path}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
  const serious = issues.messages.filter(({ severity }) => severity < SEVERITIES.length);
  serious.sort((one, other) => one.severity - other.severity);
  for (const { severity, code, pointer, message } of serious.slice(0, MOST_SHOWN)) {
    console.log(`  ${SEVERITIES[severity]} ${code} at ${pointer ?? "/"}: ${message}`);
  }
  return issues.numErrors === 0;
}

async function main(paths) {
  if (paths.length === 0) {
    console.error("usage: node validate_gltf.js FILE...");
    process.exitCode = 2;
  }
  for (const path of paths) {
    const passed = await isValid(path).catch((cause) => console.error(`${path}: ${cause}`));
    if (!passed) process.exitCode = 1;
  }
}

main(process.argv.slice(2));
