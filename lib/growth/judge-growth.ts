export type { Growth } from "./growth";
