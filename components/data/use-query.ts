import { useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { useChanges } from "@/components/whatif/use-changes";
import type { QueryName, QueryParams, QueryResult } from "@/lib/features/registry";
import { followQuery, type Reply } from "./follow-query";
import { statusFeed } from "./status-feed";

export interface QueryState<Result> {
  data: Result | undefined;
  error: string | undefined;
  /** `data` is not yet the answer for these parameters. A refresh in the background does not count. */
  loading: boolean;
}

interface Answer {
  /** The query, its source and its what-if changes. An answer is never shown under any others. */
  topic: string;
  body: string;
  text?: string;
  error?: string;
}

function withReply(last: Answer | undefined, topic: string, body: string, reply: Reply): Answer {
  const same = last?.topic === topic && last.body === body ? last : undefined;
  if ("error" in reply) return { topic, body, text: same?.text, error: reply.error };
  return same?.text === reply.text && !same.error ? same : { topic, body, text: reply.text };
}

/** The live answer to a query, under the URL's what-if changes. Without parameters, nothing is asked. */
export function useQuery<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name> | undefined,
): QueryState<QueryResult<Name>> {
  const whatIf = useChanges();
  const sourceId = useSyncExternalStore(
    statusFeed.subscribe,
    () => statusFeed.status?.sourceId,
    () => undefined,
  );
  const topic = JSON.stringify([sourceId, name, whatIf]);
  const body = params && JSON.stringify({ whatIf, ...params });
  const [last, setLast] = useState<Answer>();

  useEffect(() => {
    if (body === undefined || sourceId === undefined) return;
    return followQuery(name, sourceId, body, (reply) => setLast((old) => withReply(old, topic, body, reply)));
  }, [name, sourceId, topic, body]);

  const answer = body !== undefined && last?.topic === topic ? last : undefined;
  const text = answer?.text;
  const data = useMemo(() => (text === undefined ? undefined : (JSON.parse(text) ?? undefined)), [text]);
  const loading = body !== undefined && answer?.body !== body;
  return { data, error: loading ? undefined : answer?.error, loading };
}
