// The visitor's token, requests with it, and an event stream that outlives its connections.

import { stored } from "./storage.js";

const BASE = location.pathname;
// The server shows a sign of life every five seconds. A connection can die without ever closing.
const SILENCE = 20_000;

export const token = stored("localStorage", "token");

/** The server said no, and would say so again. Any other failure is worth a retry. */
export class Refusal extends Error {
  constructor(status, { message, retry_after }) {
    super(message);
    Object.assign(this, { status, retryAfter: retry_after });
  }
}

export async function request(path, { headers, ...options } = {}) {
  const response = await fetch(`${BASE}/${path}`, {
    headers: { Authorization: `Bearer ${token.get()}`, ...headers },
    credentials: "omit",
    cache: "no-store",
    ...options,
  });
  if (response.ok) return response;
  if (response.status >= 500 || response.status === 408) throw new Error(`status ${response.status}`);
  // A proxy's refusal is not our JSON.
  const body = await response.json().catch(() => ({}));
  throw new Refusal(response.status, body.error ?? {});
}

export async function post(path, value) {
  const body = JSON.stringify(value);
  const signal = AbortSignal.timeout(SILENCE + Math.ceil(body.length / 20));
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body, signal })).json();
}

/** Waits that long, or until the network is back. */
export function pause(milliseconds) {
  return new Promise((resolve) => {
    const done = () => {
      removeEventListener("online", done);
      resolve();
    };
    addEventListener("online", done);
    setTimeout(done, milliseconds);
  });
}

// The spread keeps every page from returning to a restarted server at the same moment.
export const backoff = (failures) => pause(Math.min(250 * 2 ** failures, 5000) * (0.5 + Math.random()));

// EventSource cannot send a header, and a token in the address would end up in proxies' logs.
async function* events(after, stop) {
  const connection = new AbortController();
  const abort = () => connection.abort();
  stop.addEventListener("abort", abort);
  let watchdog = setTimeout(abort, SILENCE);
  try {
    const response = await request("events", { headers: { "Last-Event-ID": after }, signal: connection.signal });
    yield { event: "open" };
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk; !(chunk = await reader.read()).done; ) {
      clearTimeout(watchdog);
      watchdog = setTimeout(abort, SILENCE);
      const frames = (rest + chunk.value).split("\n\n");
      rest = frames.pop();
      for (const frame of frames) {
        yield Object.fromEntries([...frame.matchAll(/^(\w+): (.*)$/gm)].map((field) => field.slice(1)));
      }
    }
  } finally {
    clearTimeout(watchdog);
    stop.removeEventListener("abort", abort);
    abort();
  }
}

/** Until `stop`, hands each event after `cursor()` to `on[name]`, and each failure to `on.error`. */
export async function follow(cursor, on, stop) {
  for (let failures = 0; !stop.aborted; await backoff(failures)) {
    try {
      for await (const { event, data, id } of events(cursor(), stop)) {
        if (stop.aborted) return;
        failures = 0;
        on[event]?.(data && JSON.parse(data), Number(id));
      }
    } catch (error) {
      if (!stop.aborted) on.error(error, ++failures);
    }
  }
}
