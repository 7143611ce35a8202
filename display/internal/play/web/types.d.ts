// The playground's types, beyond those that it shares with other figures. Those that come from Go are documented there.

interface Control {
  name: string; label: string; value: string | number | boolean; idle?: boolean;
  choices?: string[]; min: number; max: number; log?: boolean; whole?: boolean;
}

interface Shape { role: string; index: number; path: string }
interface Section { shapes: Shape[] | null; key: string }
interface GramMatrix { order: number[]; cells: string; size: number; eigenvalues: number[]; verdict: string }

interface Answer {
  controls: Control[]; dataSets: string[]; mostPoints: number; call: string; cell: string; problem: string;
  drawing: { shapes: Shape[] | null; support: number[] | null; facts: string[] | null; tips: string[] | null };
  matrix: GramMatrix | null;
}

/** What Go's playground.Build hands the script. */
interface Parts { wasm: string; worker: string; style: string }

/** Sends a request to kml. The reply is undefined if the request became unwanted, and was given up. */
type Ask = (request: object, isUnwanted: () => boolean) => Promise<any>;

/** Everything that decides how a playground looks. */
interface Board {
  data: PlaygroundData;
  state: PlayState;
  /** The last answer. It may lag behind the state. */
  answer: Answer;
  /** Whether the answer's points are still the state's, in number and order. */
  inStep: boolean;
  /** The point that is pointed at, or -1, and the kernel's section there once it is known. */
  chosen: number;
  section: Section | undefined;
  /** What a click on the plot does: "move", "relabel", "remove", or the index of the class to add. */
  tool: string | number;
  /** Why the reader's last action was refused. */
  refusal: string;
  /** The index into Colors: 0 for a light theme and 1 for a dark one. */
  dark: number;
}

/** What the reader can do. */
interface Actions {
  set(name: string, value: string | number | boolean): void;
  pick(dataSet: string): void;
  reset(): void;
  useTool(tool: string | number): void;
  choose(point: number): void;
  move(point: number, to: Point): void;
  /** Returns the new point, or -1 if there is no room for one. */
  add(at: Point, label: number): number;
  remove(point: number): void;
  relabel(point: number): void;
}

/** Converts between the data's coordinates and a drawing's pixels. */
interface Frame { box: Box; toPixels(point: Point): Point; toData(pixels: Point): Point }
