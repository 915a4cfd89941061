import type { KubeObject, NodeSelector, Quantity } from "./meta";

export interface DeviceSelector {
  cel?: { expression: string };
}

export interface DeviceClass extends KubeObject<"DeviceClass"> {
  spec?: { selectors?: DeviceSelector[] };
}

export interface DeviceAttribute {
  int?: number;
  bool?: boolean;
  string?: string;
  version?: string;
}

interface NodeReach {
  nodeName?: string;
  nodeSelector?: NodeSelector;
  allNodes?: boolean;
}

export interface Device extends NodeReach {
  name: string;
  attributes?: Record<string, DeviceAttribute>;
  capacity?: Record<string, { value: Quantity }>;
  /** These three belong to alpha features that podfit does not model. A device that has one is unknown. */
  taints?: unknown;
  consumesCounters?: unknown;
  allowMultipleAllocations?: boolean;
}

export interface ResourceSlice extends KubeObject<"ResourceSlice"> {
  spec: NodeReach & {
    driver: string;
    pool: { name: string; generation?: number; resourceSliceCount?: number };
    perDeviceNodeSelection?: boolean;
    devices?: Device[];
  };
}

export interface DeviceDemand {
  deviceClassName: string;
  selectors?: DeviceSelector[];
  allocationMode?: string;
  count?: number;
  adminAccess?: boolean;
}

export interface DeviceRequest {
  name: string;
  exactly?: DeviceDemand;
  firstAvailable?: (DeviceDemand & { name: string })[];
}

export interface ResourceClaimSpec {
  devices?: {
    requests?: DeviceRequest[];
    constraints?: { requests?: string[]; matchAttribute?: string; distinctAttribute?: string }[];
  };
}

export interface AllocatedDevice {
  request: string;
  driver: string;
  pool: string;
  device: string;
  adminAccess?: boolean;
}

export interface ResourceClaim extends KubeObject<"ResourceClaim"> {
  spec: ResourceClaimSpec;
  status?: {
    allocation?: { devices?: { results?: AllocatedDevice[] }; nodeSelector?: NodeSelector };
    reservedFor?: { resource: string; name: string; uid?: string }[];
  };
}

export interface ResourceClaimTemplate extends KubeObject<"ResourceClaimTemplate"> {
  spec: { spec: ResourceClaimSpec };
}
