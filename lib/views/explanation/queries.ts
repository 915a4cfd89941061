export const explanationQueries = {};
