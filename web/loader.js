// Runs the modules that build-aux/embed-page has put into the page as text. An import map names
// each one, and the default export of a module under panels/ is a panel.

(async () => {
  /** @type {Record<string, string>} */
  const imports = {};
  for (const script of document.querySelectorAll("script[data-module]")) {
    const name = `wits:/${script.getAttribute("data-module")}`;
    const source = script.textContent.replace(
      /\b(from|import) "(\.\.?\/[^"]+)"/g,
      (_, word, path) => `${word} "wits:${new URL(path, `file:///${name.slice(6)}`).pathname}"`,
    );
    imports[name] = `data:text/javascript,${encodeURIComponent(`${source}//# sourceURL=${name}`)}`;
  }
  const map = document.createElement("script");
  map.type = "importmap";
  map.textContent = JSON.stringify({ imports });
  document.head.append(map);

  try {
    const names = Object.keys(imports).filter((name) => name.startsWith("wits:/panels/"));
    const [main, ...modules] = await Promise.all(
      ["wits:/app/main.js", ...names].map((name) => import(name)),
    );
    await main.start(modules.flatMap((module) => module.default ?? []));
  } catch (error) {
    const notice = document.getElementById("notice");
    if (notice) notice.textContent = `This page cannot be opened: ${error}`;
    throw error;
  }
})();
