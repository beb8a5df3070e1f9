// Comforts only. Without this script the page is complete, and legends still hide their series.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const html = (tag, properties) => Object.assign(document.createElement(tag), properties);

function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Exact values, at the step nearest the pointer or chosen by the arrow keys.
function addReadout(plot) {
  const steps = JSON.parse(plot.dataset.steps);
  const figure = plot.closest("figure");
  const box = html("div", { className: "readout", role: "status" });
  const cursor = drawn("line", { class: "cursor", y2: "100%" });
  let current = steps.length - 1;

  function show(step) {
    current = Math.max(0, Math.min(steps.length - 1, step));
    const [percent, title] = steps[current];
    const rows = all("label", figure).flatMap((label, k) => {
      const values = plot.querySelector(`.s${k}`).dataset.values;
      const value = values && label.control.checked && JSON.parse(values)[current];
      if (!value) return [];
      const row = html("div");
      row.append(label.querySelector("svg").cloneNode(true), label.textContent, html("b", { textContent: value }));
      return [{ row, number: Number(value.replaceAll(",", "")) }];
    });
    rows.sort((one, other) => other.number - one.number);
    box.replaceChildren(title, ...rows.map(({ row }) => row));
    box.style.cssText = percent > 50 ? "left: 40px" : "right: 0";
    cursor.setAttribute("x1", `${percent}%`);
    cursor.setAttribute("x2", `${percent}%`);
    plot.append(cursor);
    plot.after(box);
  }

  function follow(event) {
    const { left, width } = frame(plot);
    const gaps = steps.map(([percent]) => Math.abs(left + (width * percent) / 100 - event.clientX));
    show(gaps.indexOf(Math.min(...gaps)));
  }

  const hide = () => [box, cursor].forEach((element) => element.remove());
  plot.onpointermove = plot.onpointerdown = follow;
  plot.onpointerleave = (event) => event.pointerType === "mouse" && hide();
  plot.addEventListener("focus", () => show(current));
  plot.addEventListener("blur", hide);
  plot.onkeydown = (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move) return;
    event.preventDefault();
    show(current + move);
  };
}

// Where a plot's area lies in the window. Some browsers count the labels around it in its own box.
function frame(plot) {
  const { e: left, f: top } = plot.getScreenCTM();
  return { left, top, width: plot.clientWidth, height: plot.clientHeight };
}

// A chart as a file of its own: what is shown, laid out as it is shown.
function standalone(figure) {
  const outer = figure.getBoundingClientRect();
  const margin = 16;
  const at = ({ left, top }) => ({ x: left - outer.left + margin, y: top - outer.top + margin });
  const plot = figure.querySelector(".plot > svg");
  const area = frame(plot);
  const copy = drawn("svg", { ...at(area), width: area.width, height: area.height, overflow: "visible" });
  const isShown = (part) => !part.matches(".cursor") && getComputedStyle(part).display !== "none";
  copy.append(...[...plot.children].filter(isShown).map((part) => part.cloneNode(true)));

  const key = all(".key > :not(:has(input:not(:checked)))", figure).flatMap((entry) => {
    const swatch = entry.querySelector("svg, i");
    const { x, y } = at(swatch.getBoundingClientRect());
    const sample = swatch.matches("svg")
      ? drawn("svg", { x, y, class: swatch.getAttribute("class") }, ...swatch.cloneNode(true).children)
      : drawn("rect", { x, y, width: 24, height: 14, opacity: 0.15 });
    return [sample, drawn("text", { x: x + 29, y: y + 11 }, entry.textContent)];
  });
  const width = Math.ceil(outer.width + 2 * margin);
  const height = Math.ceil(at(area).y + area.height + 42 + margin);
  const file = drawn(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    drawn("style", {}, document.getElementById("chart-style").textContent),
    document.querySelector(".shapes defs").cloneNode(true),
    drawn("rect", { width, height, fill: "white" }),
    drawn("text", { x: margin, y: margin + 14, "font-weight": 600 }, plot.ariaLabel),
    ...key,
    copy,
  );
  return new Blob([new XMLSerializer().serializeToString(file)], { type: "image/svg+xml" });
}

async function asPng(svg) {
  const picture = html("img", { src: URL.createObjectURL(svg) });
  await picture.decode();
  const canvas = html("canvas", { width: 3 * picture.width, height: 3 * picture.height });
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

function addSaving(figure) {
  const buttons = html("span", { className: "save" });
  for (const [name, convert] of [["SVG", (svg) => svg], ["PNG", asPng]]) {
    const onclick = async () => {
      const href = URL.createObjectURL(await convert(standalone(figure)));
      html("a", { href, download: `figure.${name.toLowerCase()}` }).click();
    };
    buttons.append(html("button", { textContent: name, onclick }));
  }
  figure.querySelector("figcaption").append(buttons);
}

// A double click shows one series alone, and another brings the rest back.
function showAlone(event) {
  const chosen = event.target.closest(".key label")?.control;
  if (!chosen) return;
  const others = all("input", chosen.closest(".key")).filter((box) => box !== chosen);
  const wasAlone = others.every((box) => !box.checked);
  others.forEach((box) => (box.checked = wasAlone));
  chosen.checked = true;
}

// Not every browser unfolds a part by itself when a link leads into it, or for printing.
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target?.closest("details")) return;
  target.closest("details").open = true;
  target.scrollIntoView();
}

all(".plot > svg[data-steps]").forEach(addReadout);
all(".chart").forEach(addSaving);
all(".scripted").forEach((hint) => (hint.hidden = false));
addEventListener("dblclick", showAlone);
addEventListener("hashchange", unfoldTarget);
addEventListener("beforeprint", () => all("details.part").forEach((part) => (part.open = true)));
unfoldTarget();
