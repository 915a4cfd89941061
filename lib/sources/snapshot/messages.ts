import { isQuantity } from "@/lib/k8s/quantity";

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** The words of the scheduler's messages and of admission's refusals. */
const MESSAGE_WORDS = words(`
  node nodes s are available had untolerated taint taints that the pod pods didn t tolerate match Pod affinity selector
  Insufficient cpu memory ephemeral-storage Too many were unschedulable have free ports for requested topology spread
  constraints missing required label anti-affinity rules satisfy existing affinity/selector affinity/anti-affinity
  volume volumes conflict PersistentVolume PersistentVolumeClaim PersistentVolumeClaims persistentvolumeclaim
  persistentvolume has unbound immediate not found bound to non-existent is being deleted waiting ephemeral controller
  create find persistent bind did enough storage no zone disk exceed max count unavailable due one or more pvc pv with
  ReadWriteOncePod access mode already in-use by another using same name and plugin NodeAffinity terms cannot allocate
  all claims claim resourceclaim on request device class does exist new deallocate still schedulable preemption
  Preemption helpful scheduling No victims incoming eligible preemptionPolicy Never a terminating nominated Scheduling
  blocked non-empty gates Error creating forbidden exceeded quota used limited failed must specify maximum minimum
  usage per Container but limit requests.cpu requests.memory limits.cpu limits.memory PriorityClass RuntimeClass was
  rejected serviceaccount admission webhook denied violates PodSecurity in StatefulSet error
`);

/** What kubelets, provisioners and admission say, by which podfit tells one cause from another. */
const PHRASES = [
  "no match(?:ing manifest)? for (?:platform|\\w+/(?:amd64|arm64))",
  "cannot be used on this platform",
  "exec format error",
  "not match the (?:expected|specified) platform",
  'operating system "windows"',
  "toomanyrequests|rate limit|unauthori[sz]ed|pull access denied|no basic auth|authentication required",
  "not found|manifest unknown|i/o timeout|no such host|connection refused|x509",
  "(?:configmap|secret)s?(?= \")|couldn't find key|in (?:ConfigMap|Secret)|runAsNonRoot",
  "Multi-Attach|no space left|attachment limit|hostPath type check failed|mount\\.<type> helper",
  "failed to assign an IP|no IP addresses available|range is full",
  "no runtime for|driver name|not found in the list|does not contain driver",
  "network (?:plugin )?is not ready|cni (?:plugin|config)|NetworkPluginNotReady|failed to (?:setup|set up) network",
  "cannot find a network-attachment-definition",
  "stopped posting|container runtime|PLEG|low on resource|had condition|DiskPressure",
  "access ?mode|ReadWrite(?:Once|Many)|volume capabilities",
  "failed calling webhook|ValidatingAdmissionPolicy|node label selector conflicts with its (?:namespace|project)",
  "insufficient quota to match these scopes",
  "max node group size reached|in backoff",
].join("|");

export const NAME_IN_TEXT = /[\p{L}\d](?:[\p{L}\d_./-]*[\p{L}\d])?/gu;
const PHRASE = `(?:${PHRASES})(?![\\p{L}\\d_-])`;
const PHRASE_OR_NAME = new RegExp(`(${PHRASE})|${NAME_IN_TEXT.source}`, "giu");
const HAS_PHRASE = new RegExp(PHRASE, "iu");
const SCHEDULING_REASON =
  /^(?:Unschedulable|SchedulingGated|FailedScheduling|FailedCreate|TriggeredScaleUp|Nominated)$/;

/** A message with only its known words left. One that podfit would make nothing of is left out. */
export function anonymousMessage(text: string, reason: string, rename: (name: string) => string): string | undefined {
  if (!SCHEDULING_REASON.test(reason) && !HAS_PHRASE.test(text)) return undefined;
  const isKept = (word: string): boolean => MESSAGE_WORDS.has(word) || /^\d+\/\d+$/.test(word) || isQuantity(word);
  return text.replace(PHRASE_OR_NAME, (word, phrase: string | undefined, at: number) => {
    // What stands in quotes is a name, even if it is also a word of the language.
    const isQuoted = text[at - 1] === '"' && text[at + word.length] === '"';
    return !isQuoted && (phrase || isKept(word)) ? word : rename(word);
  });
}
