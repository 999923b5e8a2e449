// Runs in the page's own world, the only one where a polyfill's tools can be seen. It leaves nothing there.

interface Tool {
  name: string;
  description?: string;
  inputSchema?: object | string;
  origin?: string;
}

interface ModelContext {
  getTools?(): Promise<Tool[]>;
  executeTool(tool: Tool, input: object | string): Promise<unknown>;
}

declare const expose: (methods: object) => void;

const MOST_TOOLS = 200;
const MOST_SCHEMA = 20_000;
const MOST_OUTPUT = 1_000_000;

const context = (document as { modelContext?: ModelContext }).modelContext ?? (navigator as { modelContext?: ModelContext }).modelContext;
const isBuiltIn = (value: unknown) => typeof value === 'function' && Function.prototype.toString.call(value).includes('[native code]');
// The polyfill hands its tools to the browser's implementation where there is one.
const native = isBuiltIn(Object.getOwnPropertyDescriptor(Document.prototype, 'modelContext')?.get);
const asText = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));
const tools = async () => [...((await context?.getTools?.()) ?? [])];

async function list(): Promise<string> {
  const all = await tools();
  return JSON.stringify({
    native,
    polyfill: !!context?.getTools && !isBuiltIn(context.getTools),
    secure: isSecureContext,
    count: all.length,
    tools: all.slice(0, MOST_TOOLS).map((tool) => ({
      name: String(tool.name).slice(0, 128),
      description: String(tool.description ?? '').slice(0, 1000),
      schema: asText(tool.inputSchema).slice(0, MOST_SCHEMA),
      origin: String(tool.origin ?? ''),
    })),
  });
}

async function run({ name, origin, input, waits }: { name: string; origin: string; input: string; waits: boolean }): Promise<string> {
  const tool = (await tools()).find((one) => one.name === name && (one.origin ?? '') === origin);
  if (!tool) return JSON.stringify({ gone: true });
  // Each takes the input in one form only. Trying the other after a failure could run the tool twice.
  const outcome = context!.executeTool(tool, native ? (JSON.parse(input) as object) : input).then(
    (value) => ({ output: asText(value ?? '').slice(0, MOST_OUTPUT), cut: asText(value ?? '').length > MOST_OUTPUT }),
    (error: unknown) => ({ failure: String(error).slice(0, 500) }),
  );
  // A form that waits for its button answers only after that, but refuses bad input at once.
  const filled = new Promise((resolve) => waits && setTimeout(resolve, 300, { waiting: true }));
  return JSON.stringify(await Promise.race([outcome, filled]));
}

expose({ list, run });

export {};
