// Loaded before a checker, so that it can fetch only from the server under test,
// whatever the pages link to and wherever they redirect.
const origin = process.env.ONLY_ORIGIN;
const fetchAnywhere = globalThis.fetch;

globalThis.fetch = async (resource, options = {}) => {
  let url = new URL(resource);
  for (let hops = 0; hops < 20; hops++) {
    if (url.origin !== origin) {
      console.error(`refused to fetch ${url}`);
      throw new TypeError("fetch failed");
    }
    const response = await fetchAnywhere(url, { ...options, redirect: "manual" });
    const location = response.headers.get("location");
    if (!location || options.redirect === "manual") {
      return Object.defineProperty(response, "redirected", { value: hops > 0 });
    }
    await response.body?.cancel();
    url = new URL(location, url);
  }
  throw new TypeError("too many redirects");
};
