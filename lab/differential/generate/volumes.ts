import type { KubeObject, Metadata } from "../../api";
import type { Random } from "./random";
import { among, nodeSelector } from "./selectors";
import { DISK_DRIVER, METERED_DRIVER } from "./storage";
import {
  BETA_REGION,
  BETA_ZONE,
  type Draw,
  HOSTNAME,
  REGION,
  REGIONS,
  someLabels,
  someNamespace,
  ZONE,
  ZONES,
} from "./vocabulary";

export const BIND_COMPLETED = { "pv.kubernetes.io/bind-completed": "yes" };
export const DELETED = "2026-01-01T00:00:00Z";

const DISK_IDS = ["vol-1", "vol-2", "vol-3"];
const ZONE_LISTS = [...ZONES, "z1__z2", "z2__z3"];
const ZONE_LABELS = { [ZONE]: ZONE_LISTS, [BETA_ZONE]: ZONE_LISTS, [REGION]: REGIONS, [BETA_REGION]: REGIONS };

function claimObject(metadata: Metadata, spec: object, phase: string): KubeObject {
  const status = phase === "Pending" ? undefined : { phase };
  return { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata, spec, status };
}

function volumeObject(metadata: Metadata, spec: object, phase: string): KubeObject {
  return { apiVersion: "v1", kind: "PersistentVolume", metadata, spec, status: { phase } };
}

function onNodes(key: string, values: string[]): object {
  return { required: { nodeSelectorTerms: [{ matchExpressions: [among(key, values)] }] } };
}

function inTreeDisk(random: Random, readOnly?: boolean): object {
  const id = random.pick(DISK_IDS);
  return random.pick([
    { awsElasticBlockStore: { volumeID: id, readOnly } },
    { gcePersistentDisk: { pdName: id, readOnly } },
  ]);
}

function backing(draw: Draw, name: string): object {
  const { random, nodes } = draw;
  if (random.chance(0.15))
    return { local: { path: "/mnt" }, nodeAffinity: onNodes(HOSTNAME, random.sample(nodes, 1, 3)) };
  const driver = random.pick([DISK_DRIVER, DISK_DRIVER, METERED_DRIVER, "ebs.csi.aws.com"]);
  const source = random.chance(0.2)
    ? inTreeDisk(random)
    : { csi: { driver, volumeHandle: random.perhaps(0.25, DISK_IDS) ?? name } };
  const affinity = random.chance(0.7) ? onNodes(ZONE, random.sample(ZONES, 1, 2)) : { required: nodeSelector(draw) };
  return { ...source, nodeAffinity: random.chance(0.5) ? affinity : undefined };
}

/** A bound claim and its volume, or now and then one of the ways in which that goes wrong. */
function boundClaim(draw: Draw, metadata: Metadata): KubeObject[] {
  const { random } = draw;
  const fault = random.perhaps(0.16, ["no volume", "lost", "deleted", "half bound"]);
  const volumeName = `volume-of-${metadata.name}`;
  const accessModes = [random.pick(["ReadWriteOnce", "ReadWriteOnce", "ReadWriteMany", "ReadWriteOncePod"])];
  const shared = { accessModes, storageClassName: random.perhaps(0.9, ["disk", "immediate", "in-tree"]) };
  const claim = claimObject(
    {
      ...metadata,
      annotations: fault === "half bound" ? undefined : BIND_COMPLETED,
      ...(fault === "deleted" && { finalizers: ["example.com/keep"], deletionTimestamp: DELETED }),
    },
    { ...shared, volumeName, resources: { requests: { storage: "1Gi" } } },
    fault === "lost" ? "Lost" : "Bound",
  );
  const claimRef = { name: metadata.name, namespace: metadata.namespace };
  const spec = { ...shared, ...backing(draw, volumeName), capacity: { storage: "1Gi" }, claimRef };
  // The scheduler derives a regional GCE disk's region from its zones' names, and these are not in Google's form.
  const oneZone = "gcePersistentDisk" in spec && { [ZONE]: ZONES, [BETA_ZONE]: ZONES };
  const labels = random.maybe(0.4, () => someLabels(random, { ...ZONE_LABELS, ...oneZone }, 0.35));
  return fault === "no volume" ? [claim] : [claim, volumeObject({ name: volumeName, labels }, spec, "Bound")];
}

function matchedFields({ random, minor }: Draw): object {
  return {
    volumeMode: random.perhaps(0.12, ["Block"]),
    volumeAttributesClassName: minor >= 34 ? random.perhaps(0.08, ["fast"]) : undefined,
  };
}

function unboundClaim(draw: Draw, metadata: Metadata): KubeObject {
  const { random, nodes } = draw;
  const unusable = random.chance(0.1);
  const annotations = random.maybe(0.12, () => ({ "volume.kubernetes.io/selected-node": random.pick(nodes) }));
  const spec = {
    ...matchedFields(draw),
    storageClassName: random.pick(
      unusable
        ? ["immediate", "gone", "", undefined]
        : ["disk", "zonal", "metered", "metered", "local", "local", "local", "in-tree"],
    ),
    accessModes: [
      random.pick(["ReadWriteOnce", "ReadWriteOnce", "ReadWriteOnce", "ReadWriteMany", "ReadWriteOncePod"]),
    ],
    resources: { requests: { storage: random.pick(["1Gi", "5Gi", "10Gi", "20Gi"]) } },
    selector: random.maybe(0.12, () => ({ matchLabels: { grade: "gold" } })),
  };
  return claimObject({ ...metadata, annotations }, spec, "Pending");
}

/** Sizes differ, because the scheduler picks among equal volumes in no fixed order. */
function staticVolume(draw: Draw, index: number, reservedFor?: Metadata): KubeObject {
  const { random, nodes } = draw;
  const name = `static-${index}`;
  const spec = {
    ...matchedFields(draw),
    storageClassName: random.pick(["local", "local", "local", "local", "zonal", "metered"]),
    accessModes: random.pick([
      ["ReadWriteOnce"],
      ["ReadWriteOnce", "ReadWriteMany"],
      ["ReadWriteOnce", "ReadOnlyMany"],
    ]),
    capacity: { storage: `${random.pick([1, 5, 10, 20]) * 1024 + index}Mi` },
    claimRef: reservedFor && { name: reservedFor.name, namespace: reservedFor.namespace },
    csi: { driver: DISK_DRIVER, volumeHandle: name },
    nodeAffinity: random.chance(0.7)
      ? onNodes(HOSTNAME, random.sample(nodes, 1, 5))
      : onNodes(ZONE, [random.pick(ZONES)]),
  };
  const labels = someLabels(random, { grade: ["gold", "gold", "tin"] }, 0.6);
  const leaving = random.maybe(0.05, () => ({ finalizers: ["example.com/keep"], deletionTimestamp: DELETED }));
  return volumeObject({ name, labels, ...leaving }, spec, random.chance(0.9) ? "Available" : "Released");
}

/** Claims in every state, and volumes both bound and free. */
export function claimsAndVolumes(draw: Draw): KubeObject[] {
  const { random } = draw;
  const named = (name: string): Metadata => ({ name, namespace: someNamespace(random) });
  const unbound = random.times(10, 14, (index) => unboundClaim(draw, named(`unbound-${index}`)));
  const reservations = random.sample(unbound, 0, 2);
  return [
    ...random.times(10, 14, (index) => boundClaim(draw, named(`bound-${index}`))).flat(),
    ...unbound,
    ...random.times(6, 12, (index) => staticVolume(draw, index, reservations[index]?.metadata)),
  ];
}

function inlineVolume(random: Random): object {
  const readOnly = random.chance(0.5);
  const monitors = random.sample(["10.0.0.1:6789", "10.0.0.2:6789", "10.0.0.3:6789"], 1, 2);
  return random.pick([
    inTreeDisk(random, readOnly),
    inTreeDisk(random, readOnly),
    {
      iscsi: {
        targetPortal: "10.0.0.9",
        iqn: `iqn.2020-01.com.example:${random.int(1, 2)}`,
        lun: random.int(0, 1),
        readOnly,
      },
    },
    { rbd: { monitors, pool: random.pick(["rbd", "other"]), image: "image", readOnly } },
    random.pick([{ emptyDir: { sizeLimit: "100Gi" } }, { csi: { driver: DISK_DRIVER } }]),
  ]);
}

/** A pod's volumes, drawn from the claims of its namespace. An ephemeral volume's claim never exists. */
export function podVolumes(random: Random, claimNames: string[]): object[] {
  const claims = [...random.sample(claimNames, 0, random.pick([1, 2, 3])), ...(random.chance(0.03) ? ["gone"] : [])];
  const template = { spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } } };
  const sources = [
    ...claims.map((claimName) => ({ persistentVolumeClaim: { claimName } })),
    ...random.times(0, random.pick([0, 1, 2]), () => inlineVolume(random)),
    ...(random.chance(0.02) ? [{ ephemeral: { volumeClaimTemplate: template } }] : []),
  ];
  return sources.map((source, index) => ({ name: `v${index}`, ...source }));
}
