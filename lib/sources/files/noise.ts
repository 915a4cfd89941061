// What ends up around kubectl's output when it is copied from a terminal or a ticket, or saved with `2>&1`.

export const LOGS_START = /^==== START (logs for container .* ====)/;
export const COMPLAINT = /^(?:Error from server|error:|Unable to connect to the server|The connection to the server)/;
const CHATTER = /^(?:Warning: |No resources found|[EWI]\d{4} \d\d:|```|\S*[$#>%] (?:kubectl|oc|k|helm) )/;

export function isNoise(line: string): boolean {
  return !line.startsWith("#") && (LOGS_START.test(line) || COMPLAINT.test(line) || CHATTER.test(line));
}
