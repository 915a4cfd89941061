export const matrixQueries = {};
