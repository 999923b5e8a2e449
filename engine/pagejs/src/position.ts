// Runs in the page's own world, and gives one tab a position. The browser's own way needs a permission,
// which would let the site ask where the person really is in their other tabs.
import { questions } from './channel';
import { wrap, type Callable } from './wrap';

/** Latitude and longitude as JSON, or "null" for the real position. */
declare const POSITION: string;

const ACCURACY = 10;
/** Far above the ids of the browser's own watches. */
const FIRST_WATCH = 1e9;
const moves = questions + '@';

function install(): void {
  let place = JSON.parse(POSITION) as { latitude: number; longitude: number } | null;
  const watchers = new Map<unknown, Callable>();
  let lastWatch = FIRST_WATCH;
  const tell = (listener: Callable) => {
    const coords = { ...place, accuracy: ACCURACY, altitude: null, altitudeAccuracy: null, heading: null, speed: null };
    setTimeout(() => listener({ coords, timestamp: Date.now() }));
  };
  addEventListener(moves, (event) => {
    event.preventDefault();
    place = JSON.parse((event as CustomEvent<string>).detail) as typeof place;
    if (place) watchers.forEach(tell);
  });
  wrap(Geolocation.prototype, 'getCurrentPosition', (original, self, args) =>
    place ? tell(args[0] as Callable) : Reflect.apply(original, self, args),
  );
  wrap(Geolocation.prototype, 'watchPosition', (original, self, args) => {
    if (!place) return Reflect.apply(original, self, args);
    watchers.set(++lastWatch, args[0] as Callable);
    tell(args[0] as Callable);
    return lastWatch;
  });
  wrap(Geolocation.prototype, 'clearWatch', (original, self, args) => {
    if (!watchers.delete(args[0])) Reflect.apply(original, self, args);
  });
  wrap(Permissions.prototype, 'query', async (original, self, args) => {
    const status = (await Reflect.apply(original, self, args)) as PermissionStatus;
    return place && status.name === 'geolocation' ? Object.defineProperty(status, 'state', { value: 'granted' }) : status;
  });
}

const isInstalled = !dispatchEvent(new CustomEvent(moves, { detail: POSITION, cancelable: true }));
if (!isInstalled) install();
