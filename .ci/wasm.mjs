// Runs a test binary that was built for wasm32-unknown-unknown. That target has no output of its own, so
// the tests report through `host.report`. A failed test traps, which throws here.
import { readFileSync } from "node:fs";

let reports = 0;
const report = (address, length) => {
  const text = Buffer.from(instance.exports.memory.buffer, address, length).toString();
  reports += text.endsWith("passed on simd128");
  console.log(text);
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { report } });
if (instance.exports.main(0, 0) !== 0 || reports === 0) {
  throw new Error("The tests failed, or none of them ran on simd128.");
}
console.log(`${reports} kernel tests passed on simd128.`);
