export const checkQueries = {};
