const PATHS = {
  activity: 'M3 12h4l3-8 4 16 3-8h4',
  answers: 'M5 3h14v18H5zM8.5 8h7M8.5 12h7M8.5 16h4',
  files: 'M3 6h6l2 2.5h10V19H3z',
  enlarge: 'M14 4h6v6M10 20H4v-6M20 4l-7 7M4 20l7-7',
  chat: 'M4 5h16v11H10l-4 4v-4H4z',
  add: 'M12 5v14M5 12h14',
  history: 'M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM12 7v5l3 2',
  sites: 'M12 3 5 6v6c0 4 3 7.5 7 9 4-1.5 7-5 7-9V6zM9 12l2 2 4-4',
  apps: 'M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3',
  health: 'M12 20S4 15 4 9a4.2 4.2 0 0 1 8-1.5A4.2 4.2 0 0 1 20 9c0 6-8 11-8 11z',
  settings: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 5v4M9 15v4',
  guide: 'M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM15.5 8.5l-2 5-5 2 2-5z',
  quit: 'M12 3v9M7 6a8 8 0 1 0 10 0',
  stop: 'M7 7h10v10H7z',
  play: 'M8 5v14l11-7z',
  check: 'm5 12.5 4.5 4.5L19 7',
  warn: 'M12 4 2.5 20h19zM12 10v4M12 17v.1',
  close: 'M6 6l12 12M18 6 6 18',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  browser: 'M3 5h18v14H3zM3 9h18M6 7h.1M8.5 7h.1',
  hand: 'M8 12V6.5a1.5 1.5 0 0 1 3 0V11 5a1.5 1.5 0 0 1 3 0v6-4a1.5 1.5 0 0 1 3 0v7c0 4-2 7-6 7-3 0-4-2-6.5-7C4 12.5 6 11 8 14',
  tip: 'M9 18h6M10 21h4M12 3a6 6 0 0 0-3.5 11v1.5h7V14A6 6 0 0 0 12 3z',
  lock: 'M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3',
  teach: 'M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM12 15a3 3 0 1 0 0-6 3 3 0 0 0 0 6z',
  workflows: 'M10 6h10M10 12h10M10 18h10M3.5 6l1.2 1.2L7 4.8M3.5 12l1.2 1.2L7 10.8M3.5 18l1.2 1.2L7 16.8',
  back: 'm14 6-6 6 6 6',
  up: 'M12 19V5M6 11l6-6 6 6',
  down: 'M12 5v14M6 13l6 6 6-6',
  edit: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  remove: 'M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13',
  undo: 'M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3',
  pause: 'M9 6v12M15 6v12',
  eye: 'M2 12s3.5-7 10-7 10 7 10 7-3.5 7-10 7S2 12 2 12zM12 15a3 3 0 1 0 0-6 3 3 0 0 0 0 6z',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
