// Calls the Rust models. book/wasm/src/lib.rs and book/simulator/src/lib.rs are the other side.

const modules = new Map();

async function instantiate(file) {
  const response = await fetch(new URL(`../${file}`, import.meta.url));
  if (!response.ok) {
    throw new Error(`${file} could not be loaded (${response.status})`, { cause: response.status });
  }
  // Not instantiateStreaming, which fails on a server that does not know the file's type.
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer());
  return instance.exports;
}

/** Resolves to a function from a request's text to its reply. */
export async function loadModule(file) {
  if (!modules.has(file)) modules.set(file, instantiate(file));
  const { memory, reserve, answer, reply } = await modules.get(file);
  return (request) => {
    const bytes = new TextEncoder().encode(request);
    // A call may grow the memory and detach its buffer, so each view is made after the call.
    const start = reserve(bytes.length);
    new Uint8Array(memory.buffer, start, bytes.length).set(bytes);
    const length = answer();
    return JSON.parse(new TextDecoder().decode(new Uint8Array(memory.buffer, reply(), length)));
  };
}

/** Resolves to `ask(model, request)`. A refused request is answered with `{error}`. */
export async function loadModels() {
  const call = await loadModule("models.wasm");
  return (model, request) => call(JSON.stringify({ ...request, model }));
}
