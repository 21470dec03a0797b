// Not a module: it has to run before the first paint.
{
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = localStorage.getItem("reflect-theme") ?? preferred;

  addEventListener("click", ({ target }) => {
    if (!target.closest("#theme")) return;
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    localStorage.setItem("reflect-theme", root.dataset.theme);
  });
}
