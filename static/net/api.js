/* The REST client. Every URL hangs from this file's own, so any path prefix works. */

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/**
 * @typedef {object} Options
 * @property {Query} [query]
 * @property {unknown} [body] A string or a Blob is sent as it is, anything else as JSON.
 * @property {AbortSignal} [signal]
 */

/** Where the lobby is. */
export const ROOT = new URL("../../", import.meta.url);

/** @type {(name: string) => URL} */
export const boardUrl = (name) => new URL(`s/${encodeURIComponent(name)}`, ROOT);

/** A refusal. Status 0 means that no answer came. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{code?: string, detail?: string}} problem
   */
  constructor(status, problem = {}) {
    super(problem.detail ?? "");
    this.status = status;
    this.code = problem.code ?? "";
  }
}

/** @type {(error: unknown) => number} */
export const statusOf = (error) => (error instanceof ApiError ? error.status : 0);

/**
 * The network may fail at any point of a reply, so all of it is read here.
 * @param {URL} url
 * @param {RequestInit} options
 */
async function fetchWhole(url, options) {
  try {
    const response = await fetch(url, options);
    return { ok: response.ok, status: response.status, content: await response.blob() };
  } catch {
    throw new ApiError(0);
  }
}

export class Api {
  /**
   * @param {string} base Under /api/v1, such as "/sessions/demo".
   * @param {string | null} key
   * @param {() => string} author
   */
  constructor(base = "", key = null, author = () => "") {
    this.base = base;
    this.key = key;
    this.author = author;
  }

  /**
   * @param {string} path
   * @param {Query} query Null and undefined values are left out.
   */
  url(path, query = {}) {
    const url = new URL(`api/v1${this.base}${path}`, ROOT);
    for (const [name, value] of Object.entries(query)) {
      if (value !== null && value !== undefined) {
        url.searchParams.set(name, String(value));
      }
    }
    // The server keeps "+" as it is, for rules, so a space must not be spelt that way.
    url.search = url.search.replaceAll("+", "%20");
    return url;
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {Options} options
   * @returns {Promise<{content: Blob, reply: any}>} The body as it came, and parsed if it is JSON.
   * @throws {ApiError}
   */
  async request(method, path, { query, body, signal } = {}) {
    const author = this.author();
    const { ok, status, content } = await fetchWhole(this.url(path, query), {
      method,
      signal,
      headers: {
        ...(this.key && { "Lifed-Key": this.key }),
        ...(author && method !== "GET" && { "Lifed-Author": encodeURIComponent(author) }),
      },
      body: typeof body === "string" || body instanceof Blob ? body : JSON.stringify(body),
    });
    const reply = content.type.includes("json") ? JSON.parse(await content.text()) : {};
    if (!ok) {
      throw new ApiError(status, reply);
    }
    return { content, reply };
  }

  /** @type {(path: string, query?: Query) => Promise<any>} */
  get(path, query) {
    return this.send("GET", path, undefined, query);
  }

  /** @type {(method: string, path: string, body?: unknown, query?: Query) => Promise<any>} */
  async send(method, path, body, query) {
    return (await this.request(method, path, { body, query })).reply;
  }

  /** @type {(path: string, query?: Query) => Promise<Blob>} */
  async file(path, query) {
    return (await this.request("GET", path, { query })).content;
  }
}
