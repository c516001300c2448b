const curve = document.getElementById("curve");

document.addEventListener("stepped", (event) => {
  for (const end of ["x1", "x2"]) document.getElementById("cursor").setAttribute(end, event.detail);
});
// The stepper hears the click next, and goes to the step set here unless a mark has its own.
curve.addEventListener("click", (event) => {
  const box = curve.getBoundingClientRect();
  curve.dataset.step = Math.round(((event.clientX - box.left) / box.width) * curve.dataset.last);
});
