'use strict';

// Works async-profiler's graph through its own globals: levels, root, px, nav, search, render and findFrame.
{
  const [box, found, told] = ['pattern', 'found', 'frame'].map(id => document.getElementById(id));
  const whole = levels[0][0];
  const topOf = frame => canvas.offsetTop + canvasHeight - 16 * (frame.level + 1);
  const bringIntoView = frame => scroll(0, topOf(frame) - 0.6 * innerHeight);
  let current = whole;

  function find() {
    root = whole;
    let literally = '';
    try {
      search(box.value && new RegExp(box.value, 'i'));
    } catch {
      search(new RegExp(box.value.replace(/[^\w\s]/g, '\\$&'), 'i'));
      literally = ' It is no valid regular expression, so it was taken as plain text.';
    }
    found.textContent = box.value && (nav.length ? `Matches ${matchval} of the samples.` : 'Nothing matches.') + literally;
    current = nav.reduce((widest, frame) => frame.width > widest.width ? frame : widest, nav[0] ?? whole);
    bringIntoView(current);
  }

  function moveTo(frame) {
    current = frame;
    if (frame.level < root.level || frame.left < root.left || frame.left >= root.left + root.width) {
      render(frame);
    }
    told.textContent = `${frame.title}: ${samples(frame.width)}, ${pct(frame.width, whole.width)}%`;
    hl.firstChild.textContent = frame.title;
    Object.assign(hl.style, {
      display: 'block',
      top: topOf(frame) + 'px',
      left: canvas.offsetLeft + (frame.left - root.left) * px + 'px',
      width: frame.width * px + 'px',
    });
    bringIntoView(frame);
  }

  const beside = step => levels[current.level][levels[current.level].indexOf(current) + step];
  const moves = {
    ArrowUp: () => levels[current.level + 1]
      ?.filter(frame => frame.left >= current.left && frame.left < current.left + current.width)
      .sort((a, b) => b.width - a.width)[0],
    ArrowDown: () => current.level ? findFrame(levels[current.level - 1], current.left) : whole,
    ArrowLeft: () => beside(-1),
    ArrowRight: () => beside(1),
    Enter: () => (render(current), current),
    0: () => (render(whole), whole),
  };

  // The graph's own shortcuts would take the letters that are typed into the search.
  window.onkeydown = null;
  box.addEventListener('input', find);
  canvas.tabIndex = 0;
  canvas.setAttribute('role', 'application');
  canvas.setAttribute('aria-label', 'Flame graph. Move with the arrow keys.');
  canvas.addEventListener('keydown', event => {
    if (moves[event.key] && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      moveTo(moves[event.key]() ?? current);
    }
  });
  bringIntoView(whole);
}
