import { ensure, unique } from "@/lib/base/collections";
import { code } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Features } from "@/lib/k8s/features";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Extender, PluginArgs, SchedulerProfile } from "@/lib/k8s/types/scheduler-config";
import type { SchedulerPlugin } from "./plugin";
import { foreignParts } from "./plugins/foreign-parts";
import { PLUGINS, type PluginName } from "./plugins/registry";
import { unmodelledFields } from "./plugins/unmodelled-fields";
import { DEFAULT_PROFILE, type Enabled, pluginsAt, profileOf } from "./profiles";
import type { Reason } from "./reasons";

/** A plugin of the registry, whatever its reasons. */
export interface AnyPlugin extends Omit<SchedulerPlugin<PluginName, Reason>, "reasons"> {
  /** The profile runs its `preFilter` and not its `filter`. */
  onlyPreFilters?: boolean;
}

/** The plugins that one profile runs, in order, less those whose feature gate is off. */
export interface Framework {
  filters: readonly AnyPlugin[];
  /** The order of PreFilter, which a profile can make differ from that of the filters. */
  preFilterOrder: readonly string[];
  /** With the profile's weights. */
  scorers: readonly AnyPlugin[];
  args: PluginArgs;
  preempts: boolean;
}

/** Plugins of kube-scheduler that neither filter nor score nodes for one pod. */
const BYSTANDERS = [
  ...["SchedulingGates", "PrioritySort", "DefaultPreemption", "DefaultBinder"],
  ...["GangScheduling", "TopologyPlacementGenerator", "PodGroupPodsCount"],
];

/** These fail with an error if a profile runs them without their earlier step. */
const NEEDS_EARLIER_STEP = [
  {
    point: "filter",
    earlier: "preFilter",
    names: [
      "NodePorts",
      "NodeResourcesFit",
      "VolumeRestrictions",
      "VolumeBinding",
      "PodTopologySpread",
      "InterPodAffinity",
      "DynamicResources",
    ],
  },
  { point: "score", earlier: "preScore", names: ["TaintToleration", "PodTopologySpread", "InterPodAffinity"] },
];

/** A profile that turns off only a plugin's `filter` still has its `preFilter` refuse pods and skip nodes. */
function preFilterAlone(plugin: AnyPlugin): AnyPlugin {
  const preFilter: AnyPlugin["preFilter"] = (...given) => {
    const state = plugin.preFilter?.(...given);
    if (!state?.nodeNames || state.rejection) return state?.rejection ? state : undefined;
    return { ...state, filter: (node) => (state.nodeNames?.has(node.name) ? "pass" : state.filter(node)) };
  };
  return { ...plugin, preFilter, onlyPreFilters: true };
}

/** An extender that manages a resource can tell NodeResourcesFit to leave it alone, in place of the profile's list. */
function argsWith({ args = {} }: SchedulerProfile, extenders: readonly Extender[]): PluginArgs {
  const managed = extenders.flatMap(({ managedResources = [] }) => managedResources);
  const ignoredResources = managed.filter((each) => each.ignoredByScheduler).map(({ name }) => name);
  return ignoredResources.length > 0
    ? { ...args, NodeResourcesFit: { ...args.NodeResourcesFit, ignoredResources } }
    : args;
}

export function buildFramework(
  profile: SchedulerProfile,
  features: Features,
  extenders: readonly Extender[] = [],
  registry: readonly AnyPlugin[] = PLUGINS,
): Framework {
  const defaults: Enabled[] = [
    ...registry.map(({ name, score }) => ({ name, weight: score?.weight })),
    { name: "DefaultPreemption" },
  ];
  const at = (point: string): Enabled[] => pluginsAt(point, profile, defaults);
  const isAt = (point: string, name: string): boolean => at(point).some((each) => each.name === name);
  const pluginOf = ({ name }: Enabled): AnyPlugin[] =>
    registry.filter((each) => each.name === name && (!each.gate || features[each.gate]));

  const named = unique(
    Object.values(profile.plugins ?? {}).flatMap((set) => set?.enabled?.map(({ name }) => name) ?? []),
  );
  const strangers = named.filter((name) => !BYSTANDERS.includes(name) && !defaults.some((each) => each.name === name));
  const broken = NEEDS_EARLIER_STEP.flatMap(({ point, earlier, names }) =>
    names
      .filter((name) => isAt(point, name) && !isAt(earlier, name) && pluginOf({ name }).length > 0)
      .map((name) => `${code(name)} at ${code(point)} without its ${code(earlier)}`),
  );
  const foreign = [...strangers.map((name) => `the plugin ${code(name)}`), ...broken].map(
    (what) => `${what}, which profile ${code(profile.schedulerName)} runs`,
  );

  const preFilterOnly = at("preFilter").filter(({ name }) => !isAt("filter", name));
  const filters = [
    ...at("filter").flatMap(pluginOf),
    ...preFilterOnly
      .flatMap(pluginOf)
      .filter(({ preFilter }) => preFilter)
      .map(preFilterAlone),
    unmodelledFields,
    ...(foreign.length + extenders.length > 0 ? [foreignParts(foreign, extenders)] : []),
  ];
  // A plugin that is listed without a weight gets 1, and not its default.
  const scorers = at("score").flatMap((enabled) =>
    pluginOf(enabled).flatMap(({ score, ...plugin }) =>
      score ? { ...plugin, score: { ...score, weight: enabled.weight || 1 } } : [],
    ),
  );
  return {
    filters: filters.filter(({ preFilter }) => preFilter),
    preFilterOrder: at("preFilter").map(({ name }) => name),
    scorers,
    args: argsWith(profile, extenders),
    preempts: isAt("postFilter", "DefaultPreemption"),
  };
}

const frameworks = new WeakMap<Features, Map<SchedulerProfile, Framework>>();

export function frameworkOf(cluster: Cluster, pod: Pod): Framework {
  const profile = profileOf(cluster, pod);
  const extenders = profile === DEFAULT_PROFILE ? [] : cluster.options.schedulerConfig?.extenders;
  const byProfile = ensure(frameworks, cluster.features, () => new Map<SchedulerProfile, Framework>());
  return ensure(byProfile, profile, () => buildFramework(profile, cluster.features, extenders));
}

/** Only the filters that need nothing but a node and its pods. They are cheap, and no other node affects them. */
export function localOnly(framework: Framework): Framework {
  return { ...framework, filters: framework.filters.filter(({ isLocal }) => isLocal), scorers: [] };
}
