export interface Answer {
  /** 0 when no answer came. */
  status: number;
  body: string;
}

interface Asked {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string | URLSearchParams;
}

/** Asks with the person's cookies. Neither the request nor a redirect can leave the page's origin. */
export async function request({ url, ...init }: Asked): Promise<Answer> {
  try {
    const response = await fetch(url, { ...init, mode: 'same-origin', cache: 'no-store' });
    return { status: response.status, body: await response.text() };
  } catch {
    return { status: 0, body: '' };
  }
}
