import { useApps } from '../live';
import { AppList } from '../parts/AppList';
import { Panel, Problem } from '../parts/basics';
import { Connections } from '../parts/Connections';

export function Apps() {
  const { value, error, reload } = useApps();
  return (
    <div class="column">
      <Panel title="On this computer" note="A switch adds one entry to the app’s settings, after making a backup, and changes nothing else.">
        <Problem error={error} />
        <AppList apps={value} onChanged={reload} />
      </Panel>
      <Connections />
    </div>
  );
}
