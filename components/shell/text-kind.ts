// `kubectl describe` can quote a whole object in an annotation, so it is told by its own first field.
const DESCRIBED = /^Name:\s/m;
const OBJECT_FIELD = /(?:^|[\s{,])"?apiVersion"?\s*:|^\s*\{\s*"(?:kind|items|podfit)/;
const SCHEDULER_WORDS = /nodes are available|FailedScheduling|FailedCreate|NotTriggerScaleUp/;

/** Kubernetes objects, as JSON or YAML: a dump or a snapshot. */
export function isObjectText(text: string): boolean {
  return !DESCRIBED.test(text) && OBJECT_FIELD.test(text);
}

/** What `kubectl describe` or `kubectl get events` prints, which only the decoder can use. */
export function isKubectlText(text: string): boolean {
  return !isObjectText(text) && (DESCRIBED.test(text) || SCHEDULER_WORDS.test(text));
}
