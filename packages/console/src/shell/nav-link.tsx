import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';

export function NavLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const [location] = useLocation();
  const isCurrent = location === href || location.startsWith(`${href}/`);
  return (
    <Link href={href} className="nav-link" aria-current={isCurrent ? 'page' : undefined}>
      {children}
    </Link>
  );
}
