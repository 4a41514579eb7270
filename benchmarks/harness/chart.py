"""Draws ratios as an SVG: a bar for each workload, from a line at 1, on a logarithmic scale."""
import math
from html import escape

TITLES = {"throughput": "Throughput: records per CPU-second", "latency": "Latency: p50 and p99",
          "nexmark": "Nexmark: records per CPU-second", "state": "State ten times the cache: records per CPU-second"}
WIDTH, LEFT, RIGHT, TOP, ROW = 720, 200, 660, 56, 18
AHEAD, BEHIND = "#2a7ab0", "#c8553d"


def draw(lines):
    """Takes each workload's last ratio, of those measured in one run with all peers. None if there is none."""
    ratios = {(line["benchmark"], line["workload"]): line["ratio"] for line in lines if "ratio" in line}
    if not ratios:
        return None
    low = math.floor(math.log2(min(0.5, *ratios.values())))
    high = math.ceil(math.log2(max(2, *ratios.values())))

    def x(ratio):
        return round(LEFT + (math.log2(ratio) - low) / (high - low) * (RIGHT - LEFT), 1)

    bars, y = [], TOP
    for benchmark, title in TITLES.items():
        group = [(name, ratio) for (of, name), ratio in ratios.items() if of == benchmark]
        if benchmark == "nexmark":
            group.sort(key=lambda item: int(item[0][1:]))
        if group:
            bars.append(f'<rect y="{y}" width="{WIDTH}" height="{ROW + 6}" fill="#f0f0f0"/>')
            bars.append(text(12, y + ROW - 2, title, 'font-weight="bold"'))
            y += ROW + 10
        for name, ratio in group:
            start, end = sorted((x(1), x(ratio)))
            bars += [text(LEFT - 12, y + 11, name, 'text-anchor="end"'),
                     f'<rect x="{start}" y="{y}" width="{end - start:.1f}" height="{ROW - 4}"'
                     f' fill="{AHEAD if ratio >= 1 else BEHIND}"/>', text(end + 5, y + 11, f"{ratio:.2f}")]
            y += ROW
    grid = []
    for tick in (2.0**power for power in range(low, high + 1)):
        grid += [f'<path d="M{x(tick)} {TOP}V{y}" stroke="{"#222" if tick == 1 else "#ddd"}"/>',
                 text(x(tick), TOP - 6, f"{tick:g}×", 'text-anchor="middle"')]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 12}" width="{WIDTH}"'
        ' font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(12, 24, "Millrace over the best peer; right of the line is better", 'font-size="15" font-weight="bold"'),
        *grid, *bars, "</svg>\n"])


def text(x, y, content, style=""):
    return f'<text x="{x:g}" y="{y}" {style}>{escape(content)}</text>'
