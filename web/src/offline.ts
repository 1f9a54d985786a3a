/** The service worker, which keeps the site for use offline. A new version takes over once no tab
 * has the old one. */

interface Waiting extends Event {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const FAMILY = `${location.href} `;
const CACHE = FAMILY + SITE.digest;

async function keep(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(["./", ...SITE.files].map((name) => new Request(name, { cache: "no-cache" })));
}

async function takeOver(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await (self as unknown as { clients: { claim(): Promise<void> } }).clients.claim();
}

async function answer(request: Request): Promise<Response> {
  return (await caches.match(request, { cacheName: CACHE, ignoreSearch: true })) ?? fetch(request);
}

addEventListener("install", (event) => {
  (event as Waiting).waitUntil(keep());
});
addEventListener("activate", (event) => {
  (event as Waiting).waitUntil(takeOver());
});
addEventListener("fetch", (event) => {
  (event as Waiting).respondWith(answer((event as Waiting).request));
});

export {};
