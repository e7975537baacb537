// A service worker that keeps a copy of the site, for when there is no connection.
// serve.py puts the site's addresses before this script, as FILES.

const CACHE = `kseq ${registration.scope}`;

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(["./", ...FILES])));
});

addEventListener("activate", (event) => event.waitUntil(clients.claim()));

// The network goes first, so that a model which is replaced on the host reaches its visitors.
addEventListener("fetch", (event) => event.respondWith(freshOrKept(event)));

async function freshOrKept(event) {
  const { request } = event;
  const cache = await caches.open(CACHE);
  try {
    const response = await fetch(request);
    if (response.ok) event.waitUntil(cache.put(request, response.clone()));
    return response;
  } catch {
    return (await cache.match(request, { ignoreSearch: true })) ?? Response.error();
  }
}
