import * as z from "zod";
import { noSuch } from "@/lib/base/did-you-mean";
import { UserError } from "@/lib/base/errors";
import { formatPath, isRecord, type Path, recordOf, valueAt } from "@/lib/base/json-tree";
import { DEFAULT_SCHEDULER } from "@/lib/k8s/pods";
import type { SchedulerConfig, SchedulerProfile } from "@/lib/k8s/types/scheduler-config";
import { parseYaml } from "@/lib/k8s/yaml";
import { readSettingsFile } from "./settings-file";

const KIND = "KubeSchedulerConfiguration";

const EXTENSION_POINTS = [
  ...["multiPoint", "preEnqueue", "queueSort", "preFilter", "filter", "postFilter", "preScore", "score"],
  ...["reserve", "permit", "preBind", "bind", "postBind", "placementGenerate", "placementScore", "podGroupPostFilter"],
];

/** The scheduler refuses a field that it does not know. To ignore a misspelt one would give wrong answers. */
function map<Shape extends z.ZodRawShape>(shape: Shape, ...ignored: string[]): z.ZodObject<Shape> {
  const all = { ...Object.fromEntries(ignored.map((key) => [key, z.unknown().optional()])), ...shape };
  const error = (issue: z.core.$ZodRawIssue): string =>
    issue.code === "unrecognized_keys"
      ? noSuch("field", issue.keys[0] ?? "", Object.keys(all)).message
      : "must be a map";
  return z.strictObject(all, { error }) as unknown as z.ZodObject<Shape>;
}

function list<Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> {
  return z.array(item, "must be a list, with a dash before each entry").optional();
}

function whole(least: number, most = 2 ** 31 - 1): z.ZodNumber {
  const range = `must be a whole number ${most === 2 ** 31 - 1 ? `of at least ${least}` : `from ${least} to ${most}`}`;
  return z.number(range).int(range).min(least, range).max(most, range);
}

function choice<const Choice extends string>(...choices: Choice[]): z.ZodType<Choice> {
  return z.literal(choices, `must be one of ${choices.join(", ")}`);
}

const text = z.string("must be text, in quotes if it looks like a number");
const flag = z.boolean("must be true or false").optional();
const resources = list(map({ name: text, weight: whole(0, 100).optional() }));
const shape = z.array(
  map({ utilization: whole(0, 100).default(0), score: whole(0, 10).default(0) }),
  "must be a list of points",
);
const requirements = list(
  map({ key: text, operator: choice("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"), values: list(text) }),
);
const nodeTerm = map({ matchExpressions: requirements, matchFields: requirements });
const policy = choice("Honor", "Ignore").optional();

const addedAffinity = map({
  requiredDuringSchedulingIgnoredDuringExecution: map({
    nodeSelectorTerms: z.array(nodeTerm, "must be a list"),
  }).optional(),
  preferredDuringSchedulingIgnoredDuringExecution: list(map({ weight: whole(0, 100), preference: nodeTerm })),
});

const scoringStrategy = map({
  type: choice("LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"),
  resources,
  requestedToCapacityRatio: map({ shape }).optional(),
}).refine(
  ({ type, requestedToCapacityRatio }) => type !== "RequestedToCapacityRatio" || requestedToCapacityRatio?.shape.length,
  "needs requestedToCapacityRatio.shape for this type",
);

const defaultConstraint = map(
  {
    maxSkew: whole(1),
    topologyKey: text,
    whenUnsatisfiable: choice("DoNotSchedule", "ScheduleAnyway"),
    minDomains: whole(1).optional(),
    nodeAffinityPolicy: policy,
    nodeTaintsPolicy: policy,
  },
  "matchLabelKeys",
);

const TYPE = ["apiVersion", "kind"];

const ARGS: Record<string, z.ZodType> = {
  NodeAffinity: map({ addedAffinity: addedAffinity.optional() }, ...TYPE),
  NodeResourcesFit: map(
    { ignoredResources: list(text), ignoredResourceGroups: list(text), scoringStrategy: scoringStrategy.optional() },
    ...TYPE,
  ),
  NodeResourcesBalancedAllocation: map({ resources }, ...TYPE),
  PodTopologySpread: map(
    { defaultingType: choice("System", "List").optional(), defaultConstraints: list(defaultConstraint) },
    ...TYPE,
  ).refine(
    ({ defaultingType, defaultConstraints }) => defaultingType === "List" || !defaultConstraints?.length,
    "needs defaultingType: List to go with its defaultConstraints",
  ),
  InterPodAffinity: map(
    { hardPodAffinityWeight: whole(0, 100).optional(), ignorePreferredTermsOfExistingPods: flag },
    ...TYPE,
  ),
  VolumeBinding: map({ shape: shape.optional() }, "bindTimeoutSeconds", ...TYPE),
};

const plugin = map({ name: text, weight: whole(0).optional() });
const pluginSet = map({ enabled: list(plugin), disabled: list(plugin) }).optional();

const profile = map(
  {
    schedulerName: text.optional(),
    plugins: map(Object.fromEntries(EXTENSION_POINTS.map((point) => [point, pluginSet]))).optional(),
    pluginConfig: list(map({ name: text, args: z.unknown().optional() })),
  },
  "percentageOfNodesToScore",
);

const extender = z.object(
  { urlPrefix: text, managedResources: list(map({ name: text, ignoredByScheduler: flag })) },
  "must be a map",
);

const configuration = map(
  { profiles: list(profile), extenders: list(extender) },
  ...TYPE,
  ...["parallelism", "leaderElection", "clientConnection", "enableProfiling", "enableContentionProfiling"],
  ...["percentageOfNodesToScore", "podInitialBackoffSeconds", "podMaxBackoffSeconds", "delayCacheUntilActive"],
  ...["healthzBindAddress", "metricsBindAddress"],
);

function checked<Schema extends z.ZodType>(schema: Schema, content: unknown, at: Path = []): z.output<Schema> {
  const { data, error } = schema.safeParse(content);
  if (!error) return data;
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? (error.issues[0] as z.core.$ZodIssue);
  const where = formatPath([...at, ...(issue.path as Path)]) || "the configuration";
  if (issue.code === "unrecognized_keys") throw new UserError(`${issue.message} It is in ${where}.`);
  throw new UserError(`${where} ${valueAt(content, issue.path as Path) === undefined ? "is missing" : issue.message}.`);
}

/** To the scheduler, a key with no value is the same as no key. */
function withoutNulls(content: unknown): unknown {
  return JSON.parse(
    JSON.stringify(content ?? {}, (_, value) =>
      isRecord(value) ? Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null)) : value,
    ),
  );
}

/** A cluster keeps the configuration in a ConfigMap, and the scheduler serves it at `/configz` under `componentconfig`. */
function unwrapped(content: unknown): unknown {
  const { kind, data, componentconfig } = recordOf(content);
  if (componentconfig) return { kind: KIND, ...recordOf(componentconfig) };
  const files = kind === "ConfigMap" ? Object.values(recordOf(data)).filter((file) => String(file).includes(KIND)) : [];
  return files.length === 1 ? parseYaml(String(files[0])) : content;
}

function profileFrom(
  { schedulerName, plugins, pluginConfig = [] }: z.output<typeof profile>,
  index: number,
  isAlone: boolean,
): SchedulerProfile {
  if (!schedulerName && !isAlone) throw new UserError(`profiles[${index}].schedulerName is missing.`);
  const args = pluginConfig.flatMap(({ name, args: given = {} }, position) => {
    const at = ["profiles", index, "pluginConfig", position, "args"];
    return Object.hasOwn(ARGS, name) ? [[name, checked(ARGS[name] as z.ZodType, given, at)]] : [];
  });
  return { schedulerName: schedulerName || DEFAULT_SCHEDULER, plugins, args: Object.fromEntries(args) };
}

export function parseSchedulerConfig(content: unknown): SchedulerConfig {
  const raw = withoutNulls(unwrapped(content));
  const { kind } = recordOf(raw);
  if (kind !== KIND)
    throw new UserError(`it ${typeof kind === "string" ? `is a ${kind}` : "has no kind"}, and a ${KIND} is needed.`);
  const { profiles: listed = [], extenders = [] } = checked(configuration, raw);
  const profiles = (listed.length > 0 ? listed : [{}]).map((each, index) =>
    profileFrom(each, index, listed.length <= 1),
  );
  const twice = profiles.find(
    ({ schedulerName }, index) => profiles.findIndex((each) => each.schedulerName === schedulerName) < index,
  );
  if (twice) throw new UserError(`two profiles are named ${twice.schedulerName}.`);
  return {
    profiles,
    extenders: extenders.map(({ urlPrefix, managedResources }) => ({
      host: URL.parse(urlPrefix)?.host || "an unknown address",
      managedResources,
    })),
  };
}

export function readSchedulerConfig(file: string): SchedulerConfig {
  return readSettingsFile("The scheduler configuration", file, parseSchedulerConfig);
}
