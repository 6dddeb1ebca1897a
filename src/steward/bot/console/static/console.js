// Every page works without this. It only stops a slow form from being sent twice.
addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.classList.contains("slow")) return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});
