export const whatIfQueries = {};
