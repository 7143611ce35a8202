// The script's types. Those that come from Go are documented there.

/** Options of ECharts, which a user may have changed in any way. */
type Options = Record<string, any>;
type Point = number[];
type Colors = [light: string, dark: string];
type Theme = Record<'paper' | 'ink' | 'muted' | 'frame' | 'rule', Colors>;

interface Box { x: number; y: number; width: number; height: number }
interface Font { family: string; size: number }
interface Tick { value: number; label: string; reach?: number }
interface Style { fill: Colors; stroke: Colors; width: number; dash?: number[]; symbol: number; size: number }
interface Entry { name: string; kind: string; style: Style; line?: Style }
interface Scale { lo: number; hi: number; ramp: Colors[] }
interface Cube { plane: Point[]; planeStyle: Style; yaw: number; pitch: number }

interface Axis {
  label?: string; min: number; max: number; ticks?: Tick[] | null;
  log?: boolean; down?: boolean; whole?: boolean; hidden?: boolean;
}

interface Cells {
  rows: number; cols: number; values: (number | null)[]; labels?: string[]; rowNames?: string[]; colNames?: string[];
}

interface Layer {
  kind: string; style: Style; paths: Point[][]; tips?: string[]; text?: string; cells?: Cells; side?: Point;
  owner?: string;
}

interface Extras {
  font: Font; theme: Theme; axes: Axis[]; aspect?: number; shares?: boolean; layers: Record<string, Layer>;
  legend: Entry[]; legendPlace: string; scale?: Scale; cube?: Cube;
}

interface PanelData {
  title?: string; notes?: string[]; description: string; width: number; height: number; sized?: boolean;
  option?: Options; image?: string;
}

interface FigureData {
  frames: { title: string; setting: string; caption: string; rows: PanelData[][] }[];
  start: number; description: string; picture: number[] | null; ownPage: boolean; font: Font; theme: Theme;
  local: string; cdn: string; integrity: string;
}

/** What a playground computes from. Go's play.State documents it. */
interface PlayState {
  points: Point[]; labels: number[] | null; classes: { label: number; name: string }[] | null;
  axes: Axis[]; settings: Record<string, string | number | boolean>;
}

interface PlaygroundData {
  state: PlayState; controls: string[] | null; panels: string[];
  title: string; caption: string; notes: string[] | null; description: string;
  picture: number[]; ownPage: boolean; font: Font; theme: Theme;
  markers: Style[]; magnitudes: Colors[]; signs: Colors[]; local: string;
}

type StartPlayground = (root: HTMLElement, data: PlaygroundData) => Promise<void>;

/** What a reader has done to a panel. It outlives the chart, and carries over to a slider's other frames. */
interface State {
  /** The names that are switched off. */
  hidden: Set<string>;
  /** The zoom of each axis, in data units; null for the whole axis. */
  windows: (number[] | null)[];
  /** The chosen part of the colour bar, from 0 to 1. */
  range: number[];
  /** The cube's yaw and pitch, once it has been turned. */
  angle: number[] | null;
}

/** Everything that decides how a panel looks. */
interface Drawing {
  option: Options; extras: Extras; state: State; width: number; height: number;
  /** The least room above the plot, so that the plots of a row line up. */
  head: number;
  /** The index into Colors: 0 for a light theme and 1 for a dark one. */
  dark: number;
}

/** Where a panel's parts go. */
interface Layout {
  plot: Box;
  /** The height that the chart needs, which is less than was offered if the plot keeps an aspect. */
  height: number;
  /** The whole axes, and their visible parts: x, y, and perhaps the shares. */
  whole: Axis[]; axes: Axis[];
  ticks: Tick[][];
  /** For x and y: how wide a tick's label may be, and how far the name is from the axis. */
  labelWidths: number[]; nameGaps: number[];
  /** Whether the labels of x are turned. */
  slanted: boolean;
}

/** What the gestures do to a panel. */
interface Controls {
  /** Whether a place in the chart is within the plot. */
  within(at: Point): boolean;
  zoom(factor: number, at?: Point): void;
  drag(dx: number, dy: number): void;
  /** Does what an arrow key does. */
  step(right: number, down: number): void;
  toggle(index: number): void;
  moveRange(end: number, by: number): void;
  point(at: Point | null): void;
  /** Reads the next value along a series, or moves to another series. */
  read(along: number, across: number): void;
  reset(): void;
  save(): void;
}

/** A chart in a figure. */
interface View {
  draw(option: Options, width: number, height: number, head: number): void;
  dispose(): void;
}

/** The part of ECharts that the script uses. */
interface Chart {
  setOption(option: Options, replace?: boolean): void;
  getOption(): Options;
  dispatchAction(action: Options): void;
  on(event: string, handler: (event: Options) => void): void;
  resize(size: { width: number; height: number }): void;
  getWidth(): number;
  getHeight(): number;
  getDom(): HTMLElement;
  getDataURL(options: Options): string;
  dispose(): void;
}

interface ECharts {
  init(element: HTMLElement, theme: string | null, options: Options): Chart;
}

interface Window {
  echarts?: ECharts;
  kernelbookECharts?: Promise<ECharts | undefined>;
  kernelbookPlayground?: StartPlayground;
  kernelbookPlaygroundLoad?: Promise<StartPlayground | undefined>;
}
