export const push: string = 'select';
