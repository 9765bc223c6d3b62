import { Button, Flex, Text } from '@radix-ui/themes';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { ErrorState, Loading } from '../shared/index.ts';

export function PdfPreview({ blob }: { blob: Blob }): ReactNode {
  const id = useId();
  const [number, setNumber] = useState(1);
  const page = useQuery({
    queryKey: ['pdf', id, number],
    // The library is as large as the rest of the console, so it loads with the first PDF.
    queryFn: async () => (await import('./draw-pdf.ts')).drawPdfPage(blob, number),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  if (page.error) return <ErrorState error={page.error} />;
  if (!page.data) return <Loading label="Drawing the page" />;
  const { url, text, pages } = page.data;
  const look = { size: '1', variant: 'soft', color: 'gray', highContrast: true } as const;
  return (
    <>
      <Flex align="center" justify="center" gap="3">
        <Button {...look} disabled={number === 1} onClick={() => setNumber(number - 1)}>
          Previous
        </Button>
        <Text size="2" role="status">
          Page {number} of {pages}
        </Text>
        <Button {...look} disabled={number === pages} onClick={() => setNumber(number + 1)}>
          Next
        </Button>
      </Flex>
      <img
        className="pdf-preview"
        src={url}
        alt={text || 'A page with no text'}
        aria-busy={page.isFetching}
      />
    </>
  );
}
