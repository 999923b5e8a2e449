// A diagram is an SVG drawing with words in it. Its shapes are things to press, where an icon's parts are not.
import { closest, tidy } from './dom';

export function diagramAround(element: Element): SVGSVGElement | undefined {
  const drawing = element instanceof SVGElement ? element.ownerSVGElement : null;
  return drawing?.querySelector('text') && !drawing.closest('a[href], button') ? drawing : undefined;
}

const areaOf = (element: Element) => element.getBoundingClientRect().width * element.getBoundingClientRect().height;

/** A group with words of its own, as opposed to a layer that holds such groups. */
export function isShape(element: Element): boolean {
  const diagram = element.localName === 'g' && !!tidy(element.textContent) && diagramAround(element);
  if (!diagram || areaOf(element) > areaOf(diagram) / 2) return false;
  return [...element.children].some((part) => part.localName !== 'g' && !part.querySelector('g'));
}

/** The shape whose body or label an element is. A handle or a port on its edge is a thing of its own. */
export function shapeAt(element: Element): Element | undefined {
  const shape = closest(element, isShape);
  return shape && (element.closest('text') || areaOf(element) > areaOf(shape) / 2) ? shape : undefined;
}
