// Documents, downloads and results, to open or to save.
import { useEffect, useState } from 'preact/hooks';
import { call, type Result } from '../../common/api';
import { useAttempt, useLive } from '../live';
import { Choice, Empty, Problem, Row } from '../parts/basics';
import { momentOf } from '../workflows/words';

type Kept = Result<'studio_files'>['files'][number];

const KINDS = { '': 'Everything', document: 'Documents', download: 'Downloads', result: 'Results' };
const NAMES = { document: 'Document', download: 'Download', result: 'Results' };

function sizeOf(bytes: number): string {
  return bytes < 1e6 ? `${Math.max(1, Math.round(bytes / 1000))} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function FileRow({ file: { path, name, kind, time, bytes, opens } }: { file: Kept }) {
  const { run, busy, error } = useAttempt();
  const [saved, setSaved] = useState('');
  const open = () => busy || run(() => call('open_kept_file', { path }));
  const save = () => busy || run(async () => setSaved((await call('save_kept_file', { path })).path));
  const verb = opens ? 'Open' : 'Show its folder';
  return (
    <li>
      <Row title={name} note={`${NAMES[kind]} · ${momentOf(time)} · ${sizeOf(bytes)}`}>
        <button aria-label={opens ? `Open ${name}` : `${verb}: ${name}`} onClick={open}>{verb}</button>
        <button aria-label={`Save a copy of ${name}`} onClick={save}>Save a copy</button>
      </Row>
      <p class="note saved" role="status">{saved && `Saved as ${saved}`}</p>
      <Problem error={error} />
    </li>
  );
}

export function Files() {
  const [search, setSearch] = useState('');
  const [kind, setKind] = useState<Kept['kind'] | ''>('');
  const { value, error, reload } = useLive(() => call('studio_files', { search: search.trim(), kind: kind || undefined }), { every: 3000 });
  useEffect(() => void reload(), [search, kind]);
  if (!value) return <Problem error={error} />;
  const isFiltered = !!(search || kind);
  return (
    <div class="column">
      <div class="bar">
        <input class="grow" type="search" aria-label="Search the files" placeholder="Search by name" value={search}
          onInput={(event) => setSearch(event.currentTarget.value)} />
        <Choice<typeof kind> label="Show" value={kind} options={KINDS} onChange={setKind} />
      </div>
      <Problem error={error} />
      <div class="panel">
        <ul class="rows" aria-label="Files">{value.files.map((file) => <FileRow key={file.path} file={file} />)}</ul>
        {!!value.more && <p class="note">{value.more} older ones are not shown. Search finds them.</p>}
        {!value.files.length && (
          <Empty icon="files" title={isFiltered ? 'Nothing matches' : 'No files yet'}>
            {!isFiltered && <p>Documents that are written for you, downloads and the results of workflows appear here.</p>}
          </Empty>
        )}
      </div>
    </div>
  );
}
