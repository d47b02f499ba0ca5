// Talking to the server.

/** The server was reached, and said no. */
export class Refusal extends Error {}

export class Conflict extends Refusal {
  constructor({ message, revision }) {
    super(message);
    this.revision = revision;
  }
}

export async function call(method, path, body) {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(70_000),
  });
  if (response.ok) return response.json();
  if (response.status === 409) throw new Conflict(await response.json());
  throw new (response.status < 500 ? Refusal : Error)(await response.text());
}

/** Call until the server answers. It treats a repeated save as one, so nothing is applied twice. */
export async function insist(method, path, body, onFailure) {
  for (;;) {
    try {
      return await call(method, path, body);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      onFailure(error);
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}
