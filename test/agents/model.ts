import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface ToolCall {
  readonly tool: string;
  readonly namespace?: string;
  /** A string goes to a tool that takes free text. */
  readonly input: object | string;
}

/** `tokens` is the context that the model reports to be in use. */
export type Reply = (ToolCall | { readonly say: string }) & { readonly tokens?: number };

type StreamEvent = { readonly type: string } & Record<string, unknown>;

const freshId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;
const usageOf = ({ tokens = 100 }: Reply) => ({ input_tokens: tokens, output_tokens: 10 });

/** Anthropic's Messages API. */
function messageEvents(reply: Reply, model: string): StreamEvent[] {
  const usage = usageOf(reply);
  const { block, delta, stop } =
    'say' in reply
      ? { block: { type: 'text', text: '' }, delta: { type: 'text_delta', text: reply.say }, stop: 'end_turn' }
      : {
          block: { type: 'tool_use', id: freshId('toolu'), name: reply.tool, input: {} },
          delta: { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
          stop: 'tool_use',
        };
  const message = { id: freshId('msg'), type: 'message', role: 'assistant', model, content: [], usage };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: stop }, usage },
    { type: 'message_stop' },
  ];
}

/** OpenAI's Responses API. */
function responseEvents(reply: Reply): StreamEvent[] {
  const item = responseItem(reply);
  const usage = usageOf(reply);
  const total_tokens = usage.input_tokens + usage.output_tokens;
  const response = { id: freshId('resp'), output: [item], usage: { ...usage, total_tokens } };
  return [
    { type: 'response.created', response },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response },
  ];
}

function responseItem(reply: Reply): object {
  if ('say' in reply) {
    const content = [{ type: 'output_text', text: reply.say }];
    return { type: 'message', id: freshId('msg'), role: 'assistant', content };
  }
  const { tool, namespace, input } = reply;
  const call = { call_id: freshId('call'), name: tool, namespace };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', ...call, input }
    : { type: 'function_call', ...call, arguments: JSON.stringify(input) };
}

/** Serves a scripted model on loopback, and gives its address. `replyTo` gets the body of each request. */
export async function startModel(replyTo: (body: string) => Reply): Promise<string> {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const api = /\/(messages|responses)(?:\?|$)/.exec(request.url ?? '')?.[1];
    if (!api || request.method !== 'POST') return void response.writeHead(404).end();
    const reply = replyTo(body);
    const events = api === 'messages' ? messageEvents(reply, JSON.parse(body).model) : responseEvents(reply);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
